#pragma once

class Heater {
 public:
  bool Step(double air, double set_point);
  void Reset() { tripped_ = false; }

 private:
  bool Trips(double air);

  bool on_ = false;
  bool tripped_ = false;
};
