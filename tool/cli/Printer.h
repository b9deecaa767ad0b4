// Prints parsers' tables on stdout, piece by piece.

#ifndef TASKTRAIL_CLI_PRINTER_H
#define TASKTRAIL_CLI_PRINTER_H

#include "tasktrail/parser.h"
#include <memory>

namespace tasktrail {

class Printer {
public:
  virtual ~Printer() = default;
  /// Files and links are for the report, and are not printed.
  void print(const Output &Piece);
  static void printText(std::string_view Text);
  /// Returns what print would.
  std::string render(const Output &Piece);

protected:
  /// Continues is whether the last piece was of the same table.
  virtual void appendTable(const Table &Piece, bool Continues) = 0;
  virtual void appendText(std::string_view /*Text*/) {}

  std::string Out;

private:
  void printTable(const Table &Piece);

  /// The name of the last table, and how many columns it had.
  std::optional<std::pair<std::string, size_t>> Last;
};

std::unique_ptr<Printer> jsonlPrinter();
std::unique_ptr<Printer> csvPrinter();
/// Without headings, as for `where`, null cells are blank and some are
/// labelled.
std::unique_ptr<Printer> textPrinter(bool Headings);

} // namespace tasktrail

#endif
