/* The puppet as a program of its own, which can have sanitizers. Its arguments name two pipes. */
#include "puppet.h"

void puppet_adjust_ports(void) {}

int main(int count, char **paths) {
  static char line[PUPPET_LINE_SIZE];
  CHECK(count == 3);
  FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "w");
  CHECK(input && output);
  while (fgets(line, sizeof line, input)) {
    fputs(puppet_serve(line), output);
    fflush(output);
  }
  return 0;
}
