/* Preloaded, this sets Redis's clock three days back. libfaketime hangs with Redis's jemalloc. */

#include <sys/time.h>
#include <time.h>

int gettimeofday(struct timeval *now, void *zone) {
  struct timespec real;
  clock_gettime(CLOCK_REALTIME, &real);
  now->tv_sec = real.tv_sec - 3 * 24 * 60 * 60;
  now->tv_usec = real.tv_nsec / 1000;
  return 0;
}
