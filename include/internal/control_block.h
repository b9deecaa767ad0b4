// What `tasktrail attach` and `detach` write in a running process, through
// /proc/PID/mem, and what the process answers.
//
// The runtime has an ELF note that leads to the block. A note is in memory, so
// it is found even if the file is stripped, or has been replaced since.
//
// The tool makes Asked odd, writes Options, and makes Asked even. It then
// zeroes the gate and, to attach, sets the flag that hooks test. The next hook
// does the rest. Asked is one byte, since the kernel may copy a word in pieces.

#ifndef TASKTRAIL_CONTROL_BLOCK_H
#define TASKTRAIL_CONTROL_BLOCK_H

#include <stdint.h>

/// The note's name. Its type is the block's version, and it holds the distance
/// from itself to the block, in 8 bytes.
#define TASKTRAIL_CONTROL_NOTE "tasktrail"
#define TASKTRAIL_CONTROL_VERSION 1

namespace tasktrail {

enum class ControlState : uint8_t {
  Off,
  Recording,
  /// It was asked to record, and could not make the log.
  Failed,
};

/// The tool's copy has addresses in place of pointers.
template <class Address> struct ControlBlock {
  /// __tasktrail_on, and the gate's first GateSize bytes.
  Address On, Gate;
  uint8_t Asked;
  /// The value of Asked that the process has dealt with.
  uint8_t Answered;
  /// 1 if it gave that request up, because a thread never left its hook.
  uint8_t GaveUp;
  ControlState State;
  /// Only for the tool: the same in the children that a process has forked
  /// since it was attached.
  uint32_t Attachment;
  /// As in TASKTRAIL_OPTIONS. Empty to detach.
  char Options[2024];

  static constexpr unsigned GateSize = 8;
};
static_assert(sizeof(ControlBlock<uint64_t>) == 2048, "part of the protocol");

} // namespace tasktrail

#endif
