// Runs the loops that libm.rs generates. For each, standard input has a count and the columns of
// arguments, and standard output gets those of results. Parts of the columns, of every length up to
// 100 and at so many alignments as the argument says, must then give the same again.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 5, MOST = 1 << 16, LONGEST = 100, ALIGNMENTS = 16, UNTOUCHED = 0x5a };

struct loop {
  const char *name;
  void (*run)(void *const *columns, size_t count);
  size_t inputs, columns, sizes[COLUMNS];
};

extern const struct loop loops[];

static _Alignas(64) unsigned char whole[COLUMNS][MOST * sizeof(double)];
static _Alignas(64) unsigned char part[COLUMNS][(LONGEST + 2 * ALIGNMENTS) * sizeof(double)];

// Ordinary arguments come first, and none of them gives a NaN, whose payload could differ.
static int part_agrees(const struct loop *loop, size_t start, size_t length) {
  void *columns[COLUMNS];
  for (size_t at = 0; at < loop->columns; at++) {
    for (size_t byte = 0; byte < sizeof part[at]; byte++) {
      part[at][byte] = UNTOUCHED;
    }
    columns[at] = (at < loop->inputs ? whole[at] : part[at]) + (start * loop->sizes[at]);
  }
  loop->run(columns, length);
  for (size_t at = loop->inputs; at < loop->columns; at++) {
    size_t first = start * loop->sizes[at], bytes = length * loop->sizes[at];
    if (memcmp(part[at] + first, whole[at] + first, bytes) != 0 ||
        part[at][first + bytes] != UNTOUCHED) {
      return 0;
    }
  }
  return 1;
}

int main(int count, char **arguments) {
  size_t alignments = count > 1 ? strtoul(arguments[1], NULL, 10) : 1;
  for (const struct loop *loop = loops; loop->name; loop++) {
    uint64_t rows = 0;
    void *columns[COLUMNS];
    if (fread(&rows, sizeof rows, 1, stdin) != 1 || rows > MOST) {
      return 1;
    }
    for (size_t at = 0; at < loop->columns; at++) {
      columns[at] = whole[at];
      if (at < loop->inputs && fread(whole[at], loop->sizes[at], rows, stdin) != rows) {
        return 1;
      }
    }
    loop->run(columns, rows);
    for (size_t at = loop->inputs; at < loop->columns; at++) {
      if (fwrite(whole[at], loop->sizes[at], rows, stdout) != rows) {
        return 1;
      }
    }
    for (size_t turn = 0; turn < (LONGEST + 1) * alignments; turn++) {
      size_t length = turn / alignments, start = turn % ALIGNMENTS;
      if (!part_agrees(loop, start, length)) {
        (void)fputs(loop->name, stderr);
        (void)fputs(" depends on an element's place\n", stderr);
        return 1;
      }
    }
  }
  return 0;
}
