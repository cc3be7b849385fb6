// An OpenCL program that knows nothing of oxclc, for exec/: builder WAY SOURCE OPTIONS [MORE...].
// It builds SOURCE in some WAY for all devices of each platform, runs the kernel `k` on each with
// some floats, and prints their bits. It fails if a query shows anything but what it gave.
// If FIRST_LOADER names another loader, the platforms come from that.

#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEVICES = 4, THREADS = 3, TEXT = 1 << 16, BINARY = 1 << 24, ITEMS = 4, COPIES = 16 };

static cl_context context;
static cl_device_id devices[DEVICES];
static cl_uint device_count;
static const char *way;
static const char *source;
static const char *options;
static char **more;

static int is_way(const char *name) { return strcmp(way, name) == 0; }

static void expect(int holds, const char *what) {
  if (!holds) {
    (void)fputs(what, stderr);
    _Exit(1);
  }
}

// In two parts, of which only the first has a length.
static cl_program create(const char *text) {
  const size_t lengths[] = {1, 0};
  const char *parts[] = {text, text + 1};
  return clCreateProgramWithSource(context, 2, parts, lengths, NULL);
}

static void count_call(cl_program program, void *calls) { *(int *)calls += program != NULL; }

static void check(cl_program program, cl_int status) {
  char text[TEXT] = "";
  clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, TEXT, text, NULL);
  expect(status == CL_SUCCESS, text);
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, TEXT, text, &size);
  expect(strcmp(text, source) == 0 && size == strlen(source) + 1, "the source differs");
  clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_OPTIONS, TEXT, text, NULL);
  expect(strstr(text, "OXCLC") == NULL, "the options differ");
}

// MORE is a header, which the source calls `given.h`, and a second unit.
static cl_program compile_and_link(void) {
  cl_program header = create(more[0]);
  cl_program units[] = {create(source), create(more[1])};
  const char *name = "given.h";
  check(units[0], clCompileProgram(units[0], 0, NULL, options, 1, &header, &name, NULL, NULL));
  clCompileProgram(units[1], 0, NULL, options, 0, NULL, NULL, NULL, NULL);
  return clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
}

static unsigned char contents[BINARY];

// Reads the file that MORE names into `contents`, and gives its size.
static size_t read_file(void) {
  FILE *file = fopen(more[0], "rb");
  if (!file) {
    return 0;
  }
  const size_t size = fread(contents, 1, BINARY, file);
  (void)fclose(file);
  return size;
}

static cl_program built(cl_program program) {
  return program && clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS ? program : NULL;
}

static cl_program load_spirv(void) {
  return built(clCreateProgramWithIL(context, contents, read_file(), NULL));
}

// The binary in that file, if the driver takes it. If not, the way `cache` builds the source and saves it.
static cl_program load(void) {
  const unsigned char *bytes = contents;
  const size_t size = read_file();
  return size ? built(clCreateProgramWithBinary(context, 1, devices, &size, &bytes, NULL, NULL)) : NULL;
}

static void save(cl_program program) {
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  unsigned char *binary = malloc(size);
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL);
  FILE *file = fopen(more[0], "wb");
  expect(file && fwrite(binary, 1, size, file) == size && fclose(file) == 0, "cannot save");
  free(binary);
}

static atomic_int is_built;

// Each worker outlives the build. It says so if it is still there after a minute.
static void *fork_workers(void *unused) {
  const pid_t parent = getpid();
  while (!is_built) {
    if (fork() == 0) {
      for (int waited = 0; getppid() == parent; waited++) {
        expect(waited < 600, "the build has waited for a worker");
        usleep(100000);
      }
      _Exit(0);
    }
    usleep(2000);
  }
  return unused;
}

static cl_program build(void) {
  if (is_way("link")) {
    return compile_and_link();
  }
  if (is_way("spirv")) {
    return load_spirv();
  }
  cl_program program = is_way("cache") || is_way("load") ? load() : NULL;
  if (program || is_way("load")) {
    return program;
  }
  if (is_way("pause")) {
    (void)puts("paused");
    (void)fflush(stdout);
    (void)getchar();
  }
  pthread_t forker = 0;
  if (is_way("fork")) {
    pthread_create(&forker, NULL, fork_workers, NULL);
  }
  program = create(source);
  int calls = 0;
  const int notifies = is_way("notify");
  check(program, clBuildProgram(program, 0, NULL, options, notifies ? count_call : NULL,
                                notifies ? &calls : NULL));
  expect(calls == notifies, "the callback did not run once");
  is_built = 1;
  if (is_way("fork")) {
    pthread_join(forker, NULL);
  }
  if (is_way("cache")) {
    save(program);
  }
  return program;
}

static cl_program program_of(cl_kernel kernel) {
  cl_program program = NULL;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program, NULL);
  return program;
}

static void *build_and_run(void *unused) {
  cl_program program = build();
  expect(program != NULL, "there is no program");
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  expect(program_of(kernel) == program, "the kernel's program differs");
  char name[TEXT] = "";
  clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, TEXT, name, NULL);
  expect(!strstr(options, "-cl-kernel-arg-info") || strcmp(name, "all") == 0, "no parameter");
  // On some runtimes, the host can get it back from the kernel.
  clReleaseProgram(program);
  cl_program again = program_of(kernel);
  expect(clRetainProgram(again) || (again == program && !clReleaseProgram(again)), "it has changed");

  for (cl_uint device = 0; device < device_count; device++) {
    // So many that a CPU's runtime uses its vector code.
    union {
      float numbers[ITEMS];
      unsigned bits[ITEMS];
    } x[COPIES] = {{{20.3F, 4.1F, 0.7F, 9.9F}}};
    const size_t items = (size_t)ITEMS * COPIES;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, devices[device], 0, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    expect(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL) &&
               !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL),
           "the kernel does not run");
    (void)printf("%08x %08x %08x %08x\n", x->bits[0], x->bits[1], x->bits[2], x->bits[3]);
  }
  expect(clReleaseKernel(kernel) == CL_SUCCESS, "the kernel is not released");
  return unused;
}

static void use(cl_platform_id platform) {
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, DEVICES, devices, &device_count);
  expect(device_count > 0 && device_count <= DEVICES, "no device");
  context = clCreateContext(NULL, device_count, devices, NULL, NULL, NULL);

  pthread_t others[THREADS];
  const int other_count = is_way("threads") ? THREADS - 1 : 0;
  for (int i = 0; i < other_count; i++) {
    pthread_create(&others[i], NULL, build_and_run, NULL);
  }
  build_and_run(NULL);
  for (int i = 0; i < other_count; i++) {
    pthread_join(others[i], NULL);
  }
}

int main(int count, char **arguments) {
  expect(count >= 4, "usage: builder WAY SOURCE OPTIONS [MORE...]");
  way = arguments[1];
  source = arguments[2];
  options = arguments[3];
  more = arguments + 4;
  __typeof__(clGetPlatformIDs) *get_platforms = clGetPlatformIDs;
  const char *first = getenv("FIRST_LOADER");
  if (first) {
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test chooses it.
    void *loader = dlopen(first, RTLD_NOW | RTLD_DEEPBIND);
    expect(loader != NULL, "no such loader");
    *(void **)&get_platforms = dlsym(loader, "clGetPlatformIDs");
  }
  cl_platform_id platforms[DEVICES];
  cl_uint platform_count = 0;
  get_platforms(DEVICES, platforms, &platform_count);
  expect(platform_count > 0 && platform_count <= DEVICES, "no platform");
  for (cl_uint i = 0; i < platform_count; i++) {
    use(platforms[i]);
  }
}
