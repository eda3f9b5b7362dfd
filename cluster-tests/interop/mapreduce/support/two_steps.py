"""Counts words, then lists the words of each count."""
from mrjob.job import MRJob
from mrjob.step import MRStep


class TwoSteps(MRJob):
    SORT_VALUES = True

    def split(self, _, line):
        for word in line.split():
            self.increment_counter("test", "words")
            yield word, 1

    def add(self, word, counts):
        yield word, sum(counts)

    def invert(self, word, count):
        yield count, word

    def gather(self, count, words):
        yield count, list(words)

    def steps(self):
        return [
            MRStep(mapper=self.split, combiner=self.add, reducer=self.add),
            MRStep(mapper=self.invert, reducer=self.gather),
        ]


if __name__ == "__main__":
    TwoSteps.run()
