# GoogleTest's tests, as Suite.Name.
only-cxx: true

registries:
  - name: googletest
    add:
      - testing::internal::MakeAndRegisterTestInfo
      - testing::internal::ParameterizedTestSuiteInfo::AddTestPattern
    key: [$0, $1]
    through:
      - testing::RegisterTest
      - testing::internal::TypeParameterizedTest::Register
      - testing::internal::TypeParameterizedTestSuite::Register
    # A TEST_P is recorded where it is written. Its instances are made later,
    # far from any line of the user's.
    except: testing::internal::ParameterizedTestSuiteInfo::RegisterTests
