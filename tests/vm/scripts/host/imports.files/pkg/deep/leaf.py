from .. import sibling as SIBLING
