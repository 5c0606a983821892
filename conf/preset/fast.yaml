# @package _global_
# A little accuracy for time. The values are in by_recipe/.
preset: fast
