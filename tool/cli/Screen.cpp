// Uses the alternate screen, so that what was shown before comes back. Whatever
// ends or stops the process gives the terminal back first, so that is done with
// calls that are safe in a signal handler.

#include "cli/Screen.h"
#include "cli/StopSignals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

static termios Original;
static volatile sig_atomic_t Taken = 0, ModesTaken = 0, Stale = 0;

static void send(StringRef Codes) {
  [[maybe_unused]] ssize_t Sent =
      write(STDOUT_FILENO, Codes.data(), Codes.size());
}

static void takeTerminal() {
  if (std::exchange(Taken, 1))
    return;
  ModesTaken = !tcgetattr(STDIN_FILENO, &Original);
  termios Keys = Original;
  Keys.c_lflag &= ~(ICANON | ECHO);
  Keys.c_cc[VMIN] = 1;
  Keys.c_cc[VTIME] = 0;
  if (ModesTaken)
    tcsetattr(STDIN_FILENO, TCSANOW, &Keys);
  send("\x1b[?1049h\x1b[?25l");
}

static void giveTerminalBack() {
  if (!std::exchange(Taken, 0))
    return;
  send("\x1b[0m\x1b[?25h\x1b[?1049l");
  if (ModesTaken)
    tcsetattr(STDIN_FILENO, TCSANOW, &Original);
}

static void handle(int Signal, void (*Handler)(int)) {
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  Action.sa_flags = SA_NODEFER;
  sigaction(Signal, &Action, nullptr);
}

/// Lets the signal do what it would, and takes over again if that was to stop.
static void yieldTo(int Signal) {
  int Saved = errno;
  bool WasTaken = Taken;
  giveTerminalBack();
  handle(Signal, SIG_DFL);
  raise(Signal);
  handle(Signal, yieldTo);
  if (WasTaken)
    takeTerminal();
  Stale = 1;
  errno = Saved;
}

static winsize terminalSize() {
  winsize Size = {};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &Size) || !Size.ws_row || !Size.ws_col)
    Size = {24, 80, 0, 0};
  return Size;
}

Screen::Screen() : HasKeys(isatty(STDIN_FILENO)) {
  // Tables would keep to this width after the terminal's has changed.
  unsetenv("COLUMNS");
  catchStopSignals();
  sys::AddSignalHandler([](void *) { giveTerminalBack(); }, nullptr);
  for (int Signal : {SIGTSTP, SIGQUIT})
    handle(Signal, yieldTo);
  handle(SIGWINCH, [](int) { Stale = 1; });
  takeTerminal();
}

Screen::~Screen() { giveTerminalBack(); }

size_t Screen::height() const { return terminalSize().ws_row; }

/// Returns whether the line fills the width.
static bool appendCut(std::string &To, StringRef Line, size_t Width) {
  while (!Line.empty()) {
    bool IsEscape = Line.front() == '\x1b';
    StringRef Next = Line.take_front(IsEscape ? Line.find('m') + 1
                                              : getNumBytesForUTF8(Line[0]));
    Line = Line.drop_front(Next.size());
    int Columns = IsEscape ? 0 : sys::unicode::columnWidthUTF8(Next);
    size_t Needed = Columns < 0 ? 1 : Columns;
    if (Needed > Width)
      break;
    Width -= Needed;
    To += Next;
  }
  To += "\x1b[0m";
  return !Width;
}

void Screen::draw(const std::vector<std::string> &Lines) const {
  winsize Size = terminalSize();
  std::string Codes;
  for (size_t Row = 0; Row != Size.ws_row; ++Row) {
    Codes += "\x1b[" + std::to_string(Row + 1) + "H";
    // In the last column, to clear the rest would take the last character.
    if (Row >= Lines.size() || !appendCut(Codes, Lines[Row], Size.ws_col))
      Codes += "\x1b[K";
  }
  (outs() << Codes).flush();
}

Screen::Event Screen::wait(std::chrono::milliseconds AtMost) {
  pollfd Keys = {STDIN_FILENO, POLLIN, 0};
  if (!Stale && !isStopAsked() &&
      poll(&Keys, HasKeys, int(AtMost.count())) > 0) {
    char Key = 0;
    // With no key to read, the terminal has gone.
    if (read(STDIN_FILENO, &Key, 1) != 1 || Key == 'q' || Key == 'Q')
      return Event::Quit;
    Stale = 1;
  }
  if (isStopAsked() || outs().has_error())
    return Event::Quit;
  return std::exchange(Stale, 0) ? Event::Redraw : Event::None;
}
