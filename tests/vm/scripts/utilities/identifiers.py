"""hashlib, uuid and secrets."""

import array
import copy
import hashlib
import pickle
import random
import secrets
import uuid
from uuid import UUID


def show(cases):
    for case in cases.replace("\n", ";").split(";"):
        try:
            print(case and repr(eval(case.strip())))
        except Exception as error:
            print(case, repr(error))


for name in "md5 sha1 sha224 sha256 sha384 sha512 sha3_224 sha3_256 sha3_384 sha3_512".split():
    state = getattr(hashlib, name)()
    for size in 0, 1, 55, 56, 64, 111, 200:
        state.update(bytes(range(size)))
        twin = state.copy()
        twin.update(array.array("i", [size]))
        print(state.hexdigest()[::4], twin.digest()[-3:], end=" ")
    print(state.name, state.digest_size, state.block_size, hashlib.new(name, b"a").hexdigest())

known = UUID("{12345678-9abc-4def-8123-456789ABCDEF}")
show("""
hashlib.md5('a'); hashlib.md5(None); hashlib.md5(b'', 1); hashlib.md5(data=b''); hashlib.new(1)
hashlib.sha1(string=bytearray(2), usedforsecurity=False).hexdigest(); hashlib.new('SHA256').name
hashlib.md5().update(); hashlib.md5().x; copy.copy(hashlib.md5()); type(hashlib.md5())()
hashlib.md5(memoryview(b'abcd')[::2]); hashlib.md5; random.Random('seed').random()
known; known.fields; known.bytes_le; known.urn; known.time; known.clock_seq; known.version
known.variant; UUID(int=1).variant; UUID(int=1).version; UUID(int=2**128); UUID(); UUID('x')
UUID(bytes=b''); UUID(bytes_le=known.bytes); UUID(fields=known.fields); UUID(fields=(0,) * 5)
UUID(fields=(0, 0, 0, 256, 0, 0)); UUID(fields=(-1,) * 6); UUID(int=0, version=6); UUID('g' * 32)
UUID(int=2**128 - 1, version=1); known < UUID(int=0); known < 1; known != 1; {known: int(known)}
setattr(known, 'int', 1); pickle.loads(pickle.dumps(known)); copy.deepcopy(known); hash(known)
uuid.uuid3(uuid.NAMESPACE_URL, 'é'); uuid.uuid5(uuid.NAMESPACE_X500, ''); uuid.uuid4().version
uuid.uuid4() == uuid.uuid4(); secrets.randbelow(0); secrets.randbelow(1); secrets.choice('a')
len(secrets.token_hex()); len(secrets.token_urlsafe(5)); secrets.randbits(3) < 8
""")
