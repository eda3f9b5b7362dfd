sed -i 's|context.write(line, 1)|for (const word of line.toLowerCase().match(/[a-z]+/g) ?? []) context.write(word, 1)|' wordcount.ts
sed -i 's|context.write(line,|for (String word : line.toString().toLowerCase().split("[^a-z]+"))\n        if (!word.isEmpty()) context.write(new Text(word),|' WordCount.java

tusker run wordcount.ts labs/wordcount/input labs/wordcount/typescript
mapred streaming -files mapper.py,reducer.py -mapper 'python3 mapper.py' -reducer 'python3 reducer.py' \
  -input labs/wordcount/input -output labs/wordcount/python
javac -encoding UTF-8 -cp "$(hadoop classpath)" -d classes WordCount.java
jar cf wordcount.jar -C classes .
hadoop jar wordcount.jar WordCount labs/wordcount/input labs/wordcount/java
