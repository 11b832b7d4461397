#ifndef LATCH_LOGIC_LATCH_H_
#define LATCH_LOGIC_LATCH_H_

class Latch {
 public:
  void OnSpeed(int kmh) { driving_ = kmh >= 10 || (driving_ && kmh > 0); }
  void OnCrash() { crashed_ = true; }
  bool IsLocked() const { return driving_ && !crashed_; }

 private:
  bool driving_ = false;
  bool crashed_ = false;
};

#endif  // LATCH_LOGIC_LATCH_H_
