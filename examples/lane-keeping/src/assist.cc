#include "src/assist.h"

#include <algorithm>
#include <cmath>

namespace lane {

constexpr double kDeadBandM = 0.25;
constexpr double kGainNmPerM = 4.0;
constexpr double kLimitNm = 3.0;
constexpr double kOverrideNm = 2.0;

double Assist::Step(std::optional<double> offset_m, double driver_nm) {
  const bool driver_steers = std::abs(driver_nm) >= kOverrideNm;
  overridden_ = overridden_ || driver_steers;
  if (!offset_m || !std::isfinite(*offset_m)) {
    return 0.0;
  }
  const double excess_m = std::abs(*offset_m) - kDeadBandM;
  if (excess_m <= 0.0) {
    overridden_ = driver_steers;
    return 0.0;
  }
  return overridden_ ? 0.0 : std::copysign(std::min(kGainNmPerM * excess_m, kLimitNm), -*offset_m);
}

}  // namespace lane
