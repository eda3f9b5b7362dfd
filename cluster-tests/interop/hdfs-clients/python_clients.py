"""Writes, appends, reads, lists, renames and deletes through one stock client, and prints what it saw."""

import hashlib
import json
import sys
from urllib.parse import urlparse

client_name, hdfs_uri, web_url, user, source = sys.argv[1:]


class PyArrow:
    def __init__(self):
        from pyarrow import fs

        self.selector = fs.FileSelector
        self.fs = fs.HadoopFileSystem("127.0.0.1", urlparse(hdfs_uri).port, user=user, replication=2)
        self.mkdir, self.rename, self.delete = self.fs.create_dir, self.fs.move, self.fs.delete_file

    def writer(self, path, append):
        return self.fs.open_append_stream(path) if append else self.fs.open_output_stream(path)

    def read(self, path, offset):
        with self.fs.open_input_file(path) as file:
            file.seek(offset)
            return file.read()

    def sizes(self, path):
        return {info.base_name: info.size for info in self.fs.get_file_info(self.selector(path))}


class HdfsNative:
    def __init__(self):
        from hdfs_native import Client

        self.client = Client(hdfs_uri)
        self.mkdir, self.rename, self.delete = self.client.mkdirs, self.client.rename, self.client.delete

    def writer(self, path, append):
        return self.client.append(path) if append else self.client.create(path)

    def read(self, path, offset):
        with self.client.read(path) as file:
            return file.read_range(offset, file.size - offset)

    def sizes(self, path):
        return {status.path.rsplit("/")[-1]: status.length for status in self.client.list_status(path)}


class HdfsCli:
    def __init__(self):
        from hdfs import InsecureClient

        self.client = InsecureClient(web_url, user=user)
        self.mkdir, self.rename, self.delete = self.client.makedirs, self.client.rename, self.client.delete

    def writer(self, path, append):
        return self.client.write(path, append=append)

    def read(self, path, offset):
        with self.client.read(path, offset=offset) as file:
            return file.read()

    def sizes(self, path):
        return {name: status["length"] for name, status in self.client.list(path, status=True)}


class Fsspec:
    def __init__(self):
        import fsspec
        from fsspec.implementations.arrow import HadoopFileSystem

        self.fs = fsspec.filesystem("webhdfs", host="127.0.0.1", port=urlparse(web_url).port, user=user)
        self.native = HadoopFileSystem("127.0.0.1", urlparse(hdfs_uri).port, replication=2)
        self.mkdir, self.rename, self.delete = self.fs.mkdir, self.fs.mv, self.fs.rm

    def writer(self, path, append):
        # fsspec's WebHDFS driver cannot open a file for appending, so that step goes through its HDFS driver.
        return self.native.open(path, "ab") if append else self.fs.open(path, "wb")

    def read(self, path, offset):
        with self.fs.open(path) as file:
            file.seek(offset)
            return file.read()

    def sizes(self, path):
        return {info["name"].rsplit("/")[-1]: info["size"] for info in self.fs.ls(path, detail=True)}


client = {"pyarrow": PyArrow, "hdfs-native": HdfsNative, "hdfscli": HdfsCli, "fsspec": Fsspec}[client_name]()
directory = f"/{client_name}"
with open(source, "rb") as file:
    data = file.read()

client.mkdir(directory)
for name, part, append in [("draft", data[:-1000], False), ("draft", data[-1000:], True), ("doomed", b"x", False)]:
    with client.writer(f"{directory}/{name}", append) as writer:
        writer.write(part)
client.rename(f"{directory}/draft", f"{directory}/大象 1")
client.delete(f"{directory}/doomed")
print(json.dumps({
    "sizes": client.sizes(directory),
    "sha256FromByte777": hashlib.sha256(client.read(f"{directory}/大象 1", 777)).hexdigest(),
}))
