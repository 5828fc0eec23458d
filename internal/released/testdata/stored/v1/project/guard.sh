echo "Deploys go through CI." >&2; exit 2
