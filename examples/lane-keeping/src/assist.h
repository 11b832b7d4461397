#ifndef SRC_ASSIST_H_
#define SRC_ASSIST_H_

#include <optional>

namespace lane {

// Offsets and torques are positive to the left.
class Assist {
 public:
  // The torque to request in this cycle, in Nm. There is no offset while the camera has lost the lane.
  double Step(std::optional<double> offset_m, double driver_nm);

 private:
  bool overridden_ = false;
};

}  // namespace lane

#endif  // SRC_ASSIST_H_
