sed -i 's|Int, Text }|Int, randomSampler, Text, totalOrderPartitioner }|
        s|// TODO.*|partitionBy: totalOrderPartitioner(randomSampler(1, 100)),|' sorted.ts
sed -i "s|defineJob, Int|defineJob, descending, Int|
        s|amount: Int|amount: descending(Int)|
        s|// TODO: bring.*|partitionBy: Key.by('customer'),\n  groupBy: Key.by('customer'),|" ranked.ts
sed -i 's|fields\[0\]|fields[1]|
        s|\]\.length|].reduce((sum, amount) => sum + amount, 0)|' totals.ts

lab=labs/sort-and-join
tusker run sorted.ts $lab/orders $lab/sorted
tusker run ranked.ts $lab/orders $lab/ranked
tusker run totals.ts $lab/customers $lab/orders $lab/totals
