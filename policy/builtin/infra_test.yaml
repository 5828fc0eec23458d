tests:
  - {command: kubectl --context prod drain node-1, want: ask, hook: infra/kubernetes}
  - {command: cd infra && terraform apply -destroy, want: ask, hook: infra/terraform}
  - {command: "aws s3 sync . s3://site --delete", want: ask, hook: infra/cloud}
  - {command: "psql app <<EOF\nDROP TABLE users;\nEOF", want: ask, hook: infra/sql}
  - {command: "psql -c 'delete from a -- all of it'", want: ask, hook: infra/sql}
  - {command: kubectl --new-option /tmp/x delete ns a, want: ask, hook: infra/kubernetes}
  - {command: echo FLUSHDB | redis-cli, want: ask, hook: infra/database}
  - {command: docker volume rm data, want: ask, hook: infra/containers}
  - {command: gh api -X DELETE repos/org/app, want: ask, hook: infra/published}

  - {command: kubectl logs -f delete-worker, want: continue}
  - {command: terraform plan -out plan.bin, want: continue}
  - {command: "psql -c \"SELECT 'DROP TABLE users'\"", want: continue}
  - {command: "psql -c 'DELETE FROM users WHERE id = 7'", want: continue}
  - {command: grep -r 'DROP TABLE' migrations, want: continue}

  - {command: "yarn prisma migrate reset", want: ask}
  - {command: "docker compose exec app php artisan migrate:fresh", want: ask}
  - {command: "python -m flask db downgrade base", want: ask}
  - {command: "NODE_ENV=test npx sequelize-cli db:drop", want: ask}
  - {command: "goose -dir db postgres \"$DSN\" reset", want: ask}
  - {command: "dotnet ef database drop -f", want: ask}

  - {command: "RAILS_ENV=test DATABASE_URL=postgres://prod.example/app rails db:reset", want: ask}
  - {command: "RAILS_ENV=test npx prisma migrate reset --force", want: ask}
  - {command: "php artisan migrate:fresh --env=testing", want: ask}
  - {command: "DATABASE_URL=postgres://h/app_test supabase db reset", want: ask}
  - {command: "RAILS_ENV=test bundle exec rake db:drop", want: continue}
  - {command: "MIX_ENV=test mix ecto.reset", want: continue}
  - {command: "DATABASE_URL=postgres://h/app_test npx prisma migrate reset", want: continue}
  - {command: "php bin/console doctrine:database:drop --env=test", want: continue}
