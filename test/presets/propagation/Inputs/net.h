// Standalone Asio or, with -DBOOST, Boost's, as the namespace `net`.

#ifndef TASKTRAIL_TEST_NET_H
#define TASKTRAIL_TEST_NET_H

#include "Inputs/engine.h"
#include <cassert>
#include <utility>

#ifdef BOOST
#include <boost/asio.hpp>
#include <boost/asio/yield.hpp>
namespace net = boost::asio;
using Error = boost::system::error_code;
#else
#include <asio.hpp>
#include <asio/yield.hpp>
namespace net = asio;
using Error = asio::error_code;
#endif

using app::note;

#endif
