"""A set of MD5 fingerprints: the same size for any URL. Cut them short, and two URLs can share one."""

from crawlviz.methods.stores.fingerprints import Fingerprints


class Md5Set(Fingerprints):
    name = "md5"

    def check(self, url: str) -> bool:
        fingerprint = self.fingerprint(url)
        if fingerprint in self.fingerprints:
            return True
        self.fingerprints.add(fingerprint)
        return False
