foreach(program click_cost seed_clicks)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE curto_core)
endforeach()
