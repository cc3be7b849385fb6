// An OpenCL program that knows nothing of oxclc, for consumers.rs. It runs on the first device, and
// prints some results exactly. Its argument, if it has one, is the build options.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { PLATFORMS = 8, LOG = 1 << 14, ITEMS = 8 };

// The results go through a strided copy. The second `sin` has a huge lane beside a tiny one.
static const char *source =
    "kernel void k(global float *x) {\n"
    "  local float results[8];\n"
    "  if (get_local_id(0) == 0) {\n"
    "    results[0] = sinpi(x[0]);\n"
    "    results[1] = sin((float2)(x[1], x[2])).s0;\n"
    "    results[2] = sin(x[2]);\n"
    "    results[3] = exp(x[3]);\n"
    "    results[4] = log(x[4]);\n"
    "    results[5] = tgamma(x[5]);\n"
    "    results[6] = erfc(x[6]);\n"
    "    results[7] = fmod(x[2], x[7]);\n"
    "  }\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  event_t event = async_work_group_strided_copy(x, results, 8, 1, 0);\n"
    "  wait_group_events(1, &event);\n"
    "}\n";

int main(int argc, char **argv) {
  cl_platform_id platforms[PLATFORMS];
  cl_uint count = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(PLATFORMS, platforms, &count);
  for (cl_uint i = 0; i < count && !device; i++) {
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  }
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, argc > 1 ? argv[1] : "", NULL, NULL) != CL_SUCCESS) {
    static char log[LOG];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, LOG - 1, log, NULL);
    (void)fputs(log, stderr);
    return 1;
  }

  float x[ITEMS] = {1.0F, 1e-10F, 1e30F, 10.3F, 1.7F, 20.3F, 4.1F, 3.7F};
  const size_t items = 3;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL) != CL_SUCCESS ||
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL) != CL_SUCCESS) {
    return 1;
  }
  for (int i = 0; i < ITEMS; i++) {
    (void)printf("%.9g\n", (double)x[i]);
  }
}
