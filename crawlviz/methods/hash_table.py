"""A hash table with chains. URLs collide in a bucket, but are compared whole, so nothing is lost."""

from crawlviz.methods.hashing import first_position
from crawlviz.methods.stores.chains import Chains


class HashTable(Chains):
    name = "hashtable"

    def check(self, url: str) -> bool:
        if url in self.chain_of(url):
            return True
        if len(self.urls) == len(self.chains):
            self.rebuild(buckets=2 * len(self.chains))
        self.append(self.chain_of(url), url)
        return False

    def chain_of(self, url: str) -> list[str]:
        return self.chains[first_position(url, len(self.chains), self.seed)]
