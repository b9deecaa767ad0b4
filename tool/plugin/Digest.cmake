# Writes OUTPUT, a header that holds the hash of MODULE.

file(SHA256 "${MODULE}" digest)
file(WRITE "${OUTPUT}" "#define TASKTRAIL_MODULE_DIGEST \"${digest}\"\n")
