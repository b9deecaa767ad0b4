/// \file
/// Annotations that stand in for a rule, on a function that you own.
///
/// Each takes the rest of the rule as a string, in YAML's inline form:
///
/// \code
///   TASKTRAIL_REGISTRY("name: udf, key: $name, duplicates: last-wins")
///   void add(const std::string &name, Function function);
/// \endcode
///
/// They work in C and C++, need no library, and leave no trace in a build
/// without the plugin or with another compiler.

#ifndef TASKTRAIL_ANNOTATIONS_H
#define TASKTRAIL_ANNOTATIONS_H

// swift_attr only carries text. Unlike annotate, it changes no generated code.
#if defined(__clang__) && !defined(TASKTRAIL_DISABLE)
#if __has_attribute(swift_attr)
#define TASKTRAIL_ANNOTATE(Text) __attribute__((swift_attr("tasktrail " Text)))
#endif
#endif
#ifndef TASKTRAIL_ANNOTATE
#define TASKTRAIL_ANNOTATE(Text)
#endif

/// The function is the `add` of a `registries` rule.
#define TASKTRAIL_REGISTRY(Fields) TASKTRAIL_ANNOTATE("registries add " Fields)
/// The function is the `function` of a `jobs` rule.
#define TASKTRAIL_JOB(Fields) TASKTRAIL_ANNOTATE("jobs function " Fields)
/// The function is the `call` of a `spawns` rule.
#define TASKTRAIL_SPAWN(Fields) TASKTRAIL_ANNOTATE("spawns call " Fields)
/// The function is the `call` of a `compiles` rule.
#define TASKTRAIL_COMPILE(Fields) TASKTRAIL_ANNOTATE("compiles call " Fields)

#endif
