# @package _global_
# Time for accuracy. The values are in by_recipe/.
preset: best
