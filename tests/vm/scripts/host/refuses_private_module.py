# unsupported: the module '_cloche'
import _cloche
