print("helper runs")
public = _private = 1
