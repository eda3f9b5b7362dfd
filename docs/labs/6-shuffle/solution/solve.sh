log=labs/shuffle/access.log
tusker run hits.ts $log labs/shuffle/plain 2>plain.txt
tusker run hits.ts -D mapreduce.task.io.sort.mb=1 -D mapreduce.input.fileinputformat.split.minsize=4m $log labs/shuffle/spills
sed -i "s|  reduce: sum,|  combine: sum,\n  partitionBy: (page) => (page.startsWith('/docs') ? 0 : 1),\n&|" hits.ts
tusker run hits.ts $log labs/shuffle/sections 2>combined.txt
cat >answers.txt <<END
maps = $(sed -n 's/.*number of splits://p' plain.txt)
shuffle-bytes-plain = $(sed -n 's/.*Reduce shuffle bytes=//p' plain.txt)
shuffle-bytes-combined = $(sed -n 's/.*Reduce shuffle bytes=//p' combined.txt)
END
