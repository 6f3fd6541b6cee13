/* The least program that keeps one algorithm. Its size, less that with no algorithm, is the algorithm's. */
#include "../algorithms/algorithm.h"

#ifdef LAB_KEPT
extern const lab_algorithm LAB_KEPT;
static const lab_algorithm *volatile kept = &LAB_KEPT;
#else
static const lab_algorithm *volatile kept = (const lab_algorithm *)1;
#endif

int main(void) {
  return kept == NULL;
}
