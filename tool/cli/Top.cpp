// tasktrail top: a live screen of groups, stages, compiles and unfinished jobs.

#include "analysis/Display.h"
#include "analysis/LiveView.h"
#include "cli/LogSession.h"
#include "cli/Printer.h"
#include "cli/Screen.h"
#include "support/Excess.h"
#include "llvm/ADT/StringExtras.h"
#include <thread>

using namespace llvm;
using namespace std::chrono_literals;
using namespace tasktrail;
using Clock = std::chrono::steady_clock;

/// The height of the one frame that is printed off a terminal.
constexpr size_t PrintedLines = 100;

/// The tables share the height evenly, as far as they have rows to fill it.
static std::vector<std::string> layOut(LiveView::Frame Shown, size_t Height) {
  std::vector<std::string> Lines;
  for (const std::string &Line : Shown.Heading)
    Lines.push_back(terminalSafe(Line));
  // A table takes a blank line and a heading too.
  size_t Fixed = Lines.size() + 2 * Shown.Tables.size();
  size_t Left = excess(Height, Fixed);
  std::vector<size_t> Shares(Shown.Tables.size());
  for (size_t Row = 0; Left && Row != Height; ++Row)
    for (auto [Share, Each] : zip(Shares, Shown.Tables))
      if (Left && Row < Each.Rows.size())
        ++Share, --Left;

  for (auto [Share, Each] : zip(Shares, Shown.Tables)) {
    size_t All = Each.Rows.size();
    bool SaysRest = Share > 1 && Share < All;
    Each.Rows.resize(std::max<size_t>(Share - SaysRest, 1));
    std::string Text = '\n' + textPrinter(/*Headings=*/true)->render(Each);
    for (StringRef Line : split(StringRef(Text).drop_back(), '\n'))
      Lines.push_back(Line.str());
    if (SaysRest)
      Lines.push_back("... and " +
                      displayCount(int64_t(All - Each.Rows.size())) + " more");
  }
  return Lines;
}

static Expected<int> runTop(const Arguments &Given) {
  Expected<LogSession> Session = LogSession::open(Given, 0, /*Follows=*/true);
  if (!Session)
    return Session.takeError();
  std::unique_ptr<LiveView> View = viewLive();
  Driver Parsers;
  Parsers.add(*View, [](const Output &) {});

  if (!outs().is_displayed() || StringRef(getenv("TERM")) == "dumb") {
    // The follower asks to wait once it has caught up.
    Session->Wait = [&](std::chrono::milliseconds Length) {
      if (Parsers.sink().processes())
        return Length == 0ms;
      std::this_thread::sleep_for(Length);
      return true;
    };
    Expected<int> Status = Session->run(Parsers);
    if (Status)
      outs() << join(layOut(View->frame(), PrintedLines), "\n") << '\n';
    return Status;
  }

  Screen Terminal;
  Clock::time_point NextDraw;
  bool Quit = false;
  Session->Wait = [&](std::chrono::milliseconds Length) {
    if (Clock::now() >= NextDraw) {
      Terminal.draw(layOut(View->frame(), Terminal.height()));
      NextDraw = Clock::now() + 1s;
    }
    Screen::Event Came = Terminal.wait(Length);
    if (Came == Screen::Event::Redraw)
      NextDraw = {};
    Quit |= Came == Screen::Event::Quit;
    return !Quit;
  };
  Expected<int> Status = Session->run(Parsers);
  // The last frame stays up.
  for (NextDraw = {}; Status && !Quit;)
    Session->Wait(1s);
  return Status;
}

static const Registered<Command> Entry(
    {"top", "[LOG]", "Watch a running program's jobs, stages and compiles",
     "tasktrail top /var/log/shop --group='/api/*'", withLogFlags({}), runTop});
