#include "base/gap.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

/* Dividing by a power of ten gives the double that the short decimal reads as. */
static double round_to_power(double number, int power) {
  double scale = pow(10, abs(power));
  return power < 0 ? round(number * scale) / scale : round(number / scale) * scale;
}

double round_between(double low, double high, bool whole) {
  /* How far rounding may move the number, as a share of the gap. */
  static const double PLAY = 0.1;
  enum { FINEST_POWER = -22 };
  double middle = low / 2 + high / 2, play = PLAY * high - PLAY * low;
  int coarsest = (int)ceil(log10(fmax(fmin(play, DBL_MAX), DBL_MIN))) + 1;
  for (int power = MAX(coarsest, 0); power >= (whole ? 0 : FINEST_POWER); power--) {
    double number = round_to_power(middle, power);
    if (number > low && number <= high && (fabs(number - middle) <= play || (whole && !power)))
      return number;
  }
  return whole ? floor(high) : high;
}
