# Asks before commands that destroy cloud resources, cluster objects or volumes.
gates:
  # It asks, since the target may well be a sandbox. Plans and dry runs pass.
  - name: infra
    kind: command
    commands:
      - terraform destroy
      - terraform apply -destroy
      - terraform apply *-auto-approve*
      - terraform state rm
      - terraform workspace delete
      - tofu destroy
      - tofu apply -destroy
      - tofu apply *-auto-approve*
      - tofu state rm
      - terragrunt destroy
      - pulumi destroy
      - pulumi down
      - pulumi stack rm
      - cdk destroy
      - aws-cdk destroy
      - kubectl delete
      - kubectl drain
      - helm uninstall
      - helm delete
      - helm del
      - aws delete-*
      - aws terminate-*
      - aws s3 rb
      - aws s3 rm --recursive
      - aws s3 sync --delete
      - gcloud delete
      - gcloud storage rm
      - gsutil rm
      - az delete
      - fly* destroy
      - heroku *:destroy
      - heroku pg:reset
      - gh repo delete
      - docker volume rm
      - docker volume remove
      - docker volume prune
      - docker system prune --volumes
      - docker* down -v
      - docker* down --volumes
    allow:
      - "* *-help"
      - "* -h"
      - "* *-dry-run"
      - "* *-dry-run=client"
      - "* *-dry-run=server"
      - aws *-dryrun
      - aws help
      # Here the word belongs to another subcommand.
      - kubectl can-i delete
      - kubectl exec delete
      - aws invoke delete-*
      - aws get-* delete-*
      - aws describe-* delete-*
      - docker* run down -v
      - docker* exec down -v
    mode: ask
    hint: Show first what would go, as with `terraform plan -destroy` or `kubectl delete --dry-run=server`.

tests:
  - {name: destroying asks, run: terraform -chdir=infra destroy, expect: ask, rule: infra}
  - {name: a plan passes, run: terraform plan -destroy, expect: allow}
  - {name: deleting a namespace asks, run: kubectl delete namespace shop, expect: ask, rule: infra}
  - {name: a dry run of that passes, run: kubectl delete -f shop.yaml --dry-run=server, expect: allow}
  - {name: removing volumes asks, run: docker compose down -v, expect: ask, rule: infra}
  - {name: stopping containers passes, run: docker compose down, expect: allow}
