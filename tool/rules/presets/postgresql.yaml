# PostgreSQL's server and its extensions, which all include postgres.h first.
only-with: MemoryContextAlloc

jobs:
  # A statement's group is its command tag, once it has got as far as that.
  - function: exec_simple_query
    name: $0
    private-name: true
    group: (not run)
    link: $::MyProcPid
    exits: proc_exit
  # The extended protocol. The commit is that of the Sync message.
  - steps: [exec_parse_message, exec_bind_message, exec_execute_message]
    last-step: finish_xact_command
    name: (no statement)
    group: (not run)
    link: $::MyProcPid
  - details-from: pgstat_report_activity
    name: $1
    private-name: true
  - details-from: BeginCommand
    group: $0
  # The postmaster forks the worker, and tells its leader of that.
  - function: ParallelWorkerMain
    part-of: $::MyBgworkerEntry->bgw_notify_pid

compiles:
  # jit_compile_expr is also called when nothing is compiled.
  - engine: postgresql-ir
    call: llvm_compile_expr
  # The first lookup inlines, optimizes and emits all that is pending.
  - engine: postgresql-code
    call: llvm_get_function
    cached: true

waits:
  - call:
      - ProcSleep
      - PGSemaphoreLock
      - WaitEventSetWait
      - WaitLatch
      - WaitLatchOrSocket
      - pg_usleep

registries:
  - name: postgresql-settings
    table:
      - ConfigureNamesBool
      - ConfigureNamesEnum
      - ConfigureNamesInt
      - ConfigureNamesReal
      - ConfigureNamesString
    key: .gen.name
    duplicates: first-wins
  - name: postgresql-settings
    add: DefineCustom*Variable
    key: $0
    duplicates: first-wins

  # Each extension calls the hook that it replaced, so none is shadowed. They
  # keep that in variables such as prev_ExecutorRun_hook, which rules out a glob.
  - name: postgresql-hooks
    duplicates: allowed
    variable:
      - ClientAuthentication_hook
      - ExecutorCheckPerms_hook
      - ExecutorEnd_hook
      - ExecutorFinish_hook
      - ExecutorRun_hook
      - ExecutorStart_hook
      - ExplainOneQuery_hook
      - ProcessUtility_hook
      - check_password_hook
      - create_upper_paths_hook
      - emit_log_hook
      - explain_get_index_name_hook
      - explain_per_node_hook
      - explain_per_plan_hook
      - explain_validate_options_hook
      - fmgr_hook
      - get_attavgwidth_hook
      - get_index_stats_hook
      - get_relation_info_hook
      - get_relation_stats_hook
      - join_search_hook
      - ldap_password_hook
      - needs_fmgr_hook
      - object_access_hook
      - object_access_hook_str
      - openssl_tls_init_hook
      - planner_hook
      - post_parse_analyze_hook
      - row_security_policy_hook_permissive
      - row_security_policy_hook_restrictive
      - set_join_pathlist_hook
      - set_rel_pathlist_hook
      - shmem_request_hook
      - shmem_startup_hook

  # A parallel query's workers are tasks of its job, and would fill the log.
  - name: postgresql-workers
    add: [RegisterBackgroundWorker, RegisterDynamicBackgroundWorker]
    key: $0->bgw_name
    except: LaunchParallelWorkers
    duplicates: allowed
