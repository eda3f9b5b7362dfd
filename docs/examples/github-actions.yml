# Tests in any language against a real HDFS. Tusker is a devDependency in the project's package.json.
name: test
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: npm ci
      - name: Start HDFS
        run: |
          status=$(npx tusker cluster start --dir "$RUNNER_TEMP/hdfs" --ports random --framework none --json)
          {
            echo "HDFS_URI=$(jq -r .hdfs <<<"$status")"
            echo "WEBHDFS_URL=$(jq -r .web <<<"$status")"
            echo "HADOOP_CONF_DIR=$RUNNER_TEMP/hdfs/etc/hadoop"
          } >>"$GITHUB_ENV"
      - run: make test
      - if: failure()
        run: tail -n 100 "$RUNNER_TEMP"/hdfs/logs/*.log
