# @package _global_
# Each recipe as it stands.
preset: default
