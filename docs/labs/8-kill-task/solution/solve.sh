lab=labs/kill-task
tusker run stuck.ts $lab/clean $lab/survived 2>stuck.txt &
until job=$(grep -om1 'job_[0-9_]*' stuck.txt) && mapred job -kill-task "${job/job/attempt}_m_000000_0"; do
  kill -0 $!
  sleep 0.3
done
wait $!

tusker run fragile.ts $lab/damaged $lab/failed 2>fragile.txt || true
job=$(grep -om1 'job_[0-9_]*' fragile.txt)
echo "attempts = $(mapred job -history "$job" | grep -c '^attempt.*FAILED')" >answers.txt

sed -i "s|context.write|if (!page) context.counter('lab', 'bad lines').increment();\n    else &|" fragile.ts
tusker run fragile.ts $lab/damaged $lab/mended
