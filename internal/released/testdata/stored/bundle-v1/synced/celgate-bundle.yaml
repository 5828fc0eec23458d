# Written by 'celgate bundle sync'. To stop using the bundle, remove celgate-bundle* from this directory.
bundle: this directory needs a celgate that reads bundles
