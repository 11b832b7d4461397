#include "heater.h"

constexpr double kBand = 0.3;
constexpr double kCutOff = 38.0;

// @rr(REQ-2): A reading that is no number trips it too.
bool Heater::Trips(double air) {
  tripped_ = tripped_ || !(air < kCutOff);
  return tripped_;
}

// @rr(REQ-1, REQ-6)
bool Heater::Step(double air, double set_point) {
  on_ = !Trips(air) && air < set_point + (on_ ? kBand : -kBand);
  return on_;
}
