idf_component_register(SRCS app.c dht22.c esp32_board.c esp32_led.c esp32_main.cpp)
