// An assertion for test programs that says where it failed, whatever NDEBUG is.

#ifndef TASKTRAIL_TEST_CHECK_H
#define TASKTRAIL_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(...)                                                            \
  ((__VA_ARGS__) ? (void)0                                                     \
                 : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__,         \
                            __LINE__, #__VA_ARGS__),                           \
                    abort()))

#endif
