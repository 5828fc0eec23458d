# Asks before commands that destroy clusters, cloud resources, databases or published artefacts.
# A policy that uses it itself replaces the copy in builtin/recommended.
version: 1

params:
  # Ask even for a database that is named as one for tests.
  strict: false
  # An argument or a NAME=value that selects such a database. NODE_ENV selects none by itself.
  test_database: '^((RAILS|RACK|MIX|APP)_ENV|--env(ironment)?)=test(ing)?$|^DATABASE_URL=[^?]*[/_-]test(\.db)?(\?.*)?$'
  # The tools that heed each of those. Laravel's artisan is not among them: without a .env.testing it uses .env.
  test_database_tools:
    RAILS_ENV: [rails, rake]
    RACK_ENV: [rails, rake]
    MIX_ENV: [mix]
    APP_ENV: [console]
    --env: [console, knex, sequelize, sequelize-cli]
    --environment: [rails, rake]
    DATABASE_URL: [rails, rake, console, prisma, drizzle-kit, diesel, sqlx, dbmate]
  # What drops or empties a database. The words count wherever they stand, so it does not matter what starts the tool.
  database_resets: [prisma migrate reset, prisma --force-reset, prisma --accept-data-loss, drizzle-kit push --force, supabase db reset,
    "db:drop", "db:drop:all", "db:reset", "db:purge", "db:purge:all", "db:wipe", "db:truncate_all", "db:migrate:reset", "db:schema:load",
    "db:structure:load", "db:seed:replant", "db:migrate:undo:all", "db:migrate VERSION=0", "schema:drop", "schema:fresh", "migrate:rollback --all",
    "migrate:fresh", "migrate:refresh", "migrate:reset", "migration:fresh", "migration:refresh", "migration:reset",
    manage.py flush, manage.py reset_db, manage.py reset_schema, manage.py migrate zero, django-admin flush, django-admin migrate zero, django flush,
    alembic downgrade base, flask downgrade base, flask db drop, "doctrine:database:drop", "doctrine:schema:drop", "doctrine:fixtures:load",
    "orm:schema-tool:drop", "d:d:d", ecto.drop, ecto.reset, ecto.rollback --all, ef database drop, ef database update 0, dotnet-ef database drop,
    flyway clean, "flyway:clean", flywayClean, liquibase drop-all, liquibase dropAll, "liquibase:dropAll", diesel database reset, diesel database drop,
    diesel migration revert --all, sqlx database drop, sqlx database reset, sqlx db drop, sqlx db reset, goose reset, goose down-to 0, migrate drop,
    migrate down -all, dbmate drop, atlas schema clean, wp db reset, wp db drop, wp db clean, wp site empty, "pg:reset", turso db destroy]
  sql_clients: [psql, mysql, mariadb, sqlite3, duckdb, sqlcmd, sqlplus, clickhouse, clickhouse-client, cockroach, cqlsh, snowsql, bq]
  # One statement that drops something, or changes every row.
  destructive_sql: '(?is)\b(drop\s+(table|database|schema|keyspace|column|index|(materialized\s+)?view|user|role|owned)|truncate\s+["\w]|delete\s+from\s+\S+\s*($|returning\b|where\s+(true|1\s*=\s*1)\s*$))'

variables:
  # Each command that resets a database, as its name, its arguments and its variables' NAME=value.
  resets: >-
    commands.filter(c, c.has_words(params.database_resets) && !c.dry_run && !c.read_only && !c.is(["git", "gh", "echo", "grep", "rg"]))
      .map(c, [c.name] + c.args + c.env.map(name, name + "=" + c.env[name]))
  resets_database: >-
    vars.resets.exists(words, params.strict || !words.exists(setting, setting.matches(params.test_database)
      && words.exists(word, regex.replace(word, "^.*/|@.*", "") in params.test_database_tools[?setting.split("=")[0]].orValue([]))))
  # An address overrides the environment's name.
  resets_other_url: vars.resets.exists(words, words.exists(w, w.startsWith("DATABASE_URL=") && !w.matches(params.test_database)))
  drops_database: >-
    commands.exists(c, c.is(["dropdb", "mysqladmin drop"]) && !c.dry_run && (params.strict || !c.operands.exists(o, o.matches("(^|_)test(_|$)"))))
  empties_store: >-
    commands.exists(c, c.is(["redis-cli", "valkey-cli", "mongo", "mongosh"])
      && (c.args + [c.stdin]).exists(text, text.matches(r"(?im)^flush(all|db)(\s|$)|\.drop(Database)?\(|\.(deleteMany|remove)\(\s*\{\s*\}")))

hooks:
  - name: infra/kubernetes
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && c.is(["kubectl delete", "kubectl drain", "kubectl replace --force", "kubectl apply --prune",
        "kubectl apply --force", "kubectl scale --replicas=0", "oc delete", "helm uninstall", "helm rollback", "eksctl delete", "kind delete"]))
    ask: This removes workloads from a cluster. Check the context and namespace, and preview it with --dry-run.
    examples:
      match: [kubectl -n prod delete deploy api, helm del web]
      no_match: [kubectl get pods, kubectl delete pod x --dry-run=client]

  - name: infra/terraform
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["terraform", "tofu", "terragrunt", "pulumi", "cdk", "cdktf"]) && !c.dry_run && !("plan" in c.operands)
        && (c.operands.exists(o, o in ["destroy", "rm", "delete", "force-unlock"]) || c.flag("destroy") || c.flag("auto-approve") || c.is("pulumi up --yes")))
    ask: This destroys infrastructure or its state, or applies changes unseen. Show the user a plan first.
    examples:
      match: [terraform -chdir=prod destroy, tofu apply -auto-approve, terraform state rm a.b]
      no_match: [terraform plan -destroy, terraform init]

  - name: infra/cloud
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["aws", "gcloud", "gsutil", "az", "bq", "doctl", "heroku", "fly", "flyctl", "vercel", "wrangler", "firebase", "rclone"])
        && !c.dry_run && !("help" in c.operands)
        && (c.operands.exists(o, o.matches("^(rm|rb|remove|(batch-|[a-z]+:)?(delete|destroy|terminate|purge|deregister|reset)(-[a-z0-9-]+)?|schedule-key-deletion)$"))
          || "sync" in c.operands && c.flag("delete")))
    ask: This deletes cloud resources or their data. List what it would affect, and check the account first.
    examples:
      match: [aws --profile prod ec2 terminate-instances --instance-ids i-1, "aws s3 rm s3://b --recursive", gcloud projects delete p]
      no_match: [aws s3 ls, "aws s3 rm s3://b/k --dryrun", az group list]

  - name: infra/sql
    event: pre_tool_use
    # The text may be an argument or the client's input. String constants in it are dropped first.
    if: >-
      commands.exists(c, c.name in params.sql_clients && (c.args + [c.stdin, c.value("execute"), c.value("command")]).exists(text,
        regex.replace(regex.replace(text, "'[^']*'", "''"), r"(?m)--\s.*$", "").split(";").exists(s,
          s.matches(params.destructive_sql) || s.matches(r"(?is)\bupdate\s+\S+\s+set\b") && !s.matches(r"(?i)\bwhere\b"))))
    ask: This drops data or changes every row. Add a WHERE clause, or make sure that there is a backup.
    examples:
      match: [psql -c 'DROP TABLE users', echo 'delete from users;' | mysql app, sqlite3 a.db 'update t set x = 1']
      no_match: [psql -c 'delete from users where id = 1', "psql -c \"select 'drop table x'\"", echo 'DROP TABLE users']

  - name: infra/database
    event: pre_tool_use
    if: vars.resets_database || vars.resets_other_url || vars.drops_database || vars.empties_store
    ask: This empties or drops a database. Check which one it connects to, and that there is a backup.
    examples:
      match: [dropdb app, npx prisma db push --force-reset, uv run manage.py flush, redis-cli FLUSHALL, mongosh --eval 'db.dropDatabase()']
      no_match: [redis-cli GET flushall:last, dropdb app_test, "RAILS_ENV=test bin/rails db:reset"]

  - name: infra/containers
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["docker", "podman", "nerdctl", "docker-compose", "podman-compose"]) && !c.dry_run
        && (["system prune", "volume prune", "volume rm", "system reset", "container prune", "image prune --all", "compose down --volumes", "down --volumes"].exists(s, c.is(c.name + " " + s))
          || c.unknown && (c.is(c.name + " rm --force") || c.is(c.name + " rmi --force"))))
    ask: This deletes volumes or containers that may not be this project's. Remove the ones you made, by name.
    examples:
      match: [docker system prune -af, docker compose down -v, docker rm -f $(docker ps -aq)]
      no_match: [docker compose down, docker rm web]

  - name: infra/published
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && c.is(["gh repo delete", "gh release delete", "gh secret delete", "gh api --method=DELETE",
        "npm unpublish", "cargo yank", "gem yank"]))
    ask: This removes something that other people depend on. Confirm the name with the user.
    examples:
      match: [gh repo delete org/app --yes, npm unpublish app@1.0.0]
      no_match: [gh repo view]
