extends "../case.gd"
## It runs last.


func test_every_extern_of_std_world_has_a_method_and_has_been_tested() -> void:
	var declaration := RegEx.create_from_string("(?m)^extern (action|command|fn|event) (\\w+)")
	var folder := OS.get_environment("BHV_STD_WORLD")
	var externs := {}
	for file in DirAccess.get_files_at(folder):
		for found in declaration.search_all(FileAccess.get_file_as_string(folder.path_join(file))):
			externs[found.get_string(2)] = {"kind": found.get_string(1)}
	check(externs.size() > 70)
	var methods := BhvWorldCore._Methods.find(BhvWorld, externs)
	for extern: String in externs:
		check(extern in methods or externs[extern].kind == "event", "that `%s` has a method" % extern)
		check(extern in exercised, "that `%s` is tested" % extern)
