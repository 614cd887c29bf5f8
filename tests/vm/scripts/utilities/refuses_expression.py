# unsupported: ast.literal_eval of this expression
import ast

ast.literal_eval("[print(1)]")
