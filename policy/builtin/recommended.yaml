# The default policy: every pack but builtin/infra.
version: 1

use:
  - builtin/self
  - builtin/git
  - builtin/filesystem
  - builtin/secrets
  - builtin/network
