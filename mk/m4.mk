# BIKE for the Cortex-M4: see docs/firmware.md.
.PHONY: m4 m4-library m4-tools

check-native: m4

M4_BUILD ?= build/m4
M4_ARCH ?= -mcpu=cortex-m4 -mthumb
M4_TESTS := tests/targets/m4
M4_LIBRARY := $(M4_BUILD)/libgf2ring_bike.a

# The kernels are written in an order that fits the registers, and these passes would undo it.
M4_TUNING := -O3 -fno-schedule-insns -fno-tree-reassoc -fno-tree-ter -fno-tree-vectorize
M4_CXXFLAGS := -std=c++20 $(M4_ARCH) $(M4_TUNING) -ffreestanding -fbuiltin -fno-exceptions -fno-rtti \
  -fno-strict-aliasing -ffunction-sections -fdata-sections -Wall -Wextra -Icsrc -MMD -MP
M4_LINK := arm-none-eabi-gcc $(M4_ARCH) -nostartfiles -T $(M4_TESTS)/board.ld -Wl,--gc-sections

M4_SOURCES := $(wildcard csrc/m4_ref/*.cpp csrc/firmware/*.cpp)
M4_MAIN := $(M4_BUILD)/$(M4_TESTS)/main.o
M4_OPERATIONS := product keygen encaps decaps

m4: $(M4_BUILD)/test.elf $(M4_BUILD)/example.elf
	tools/need.sh qemu-system-arm
	for image in $^; do \
	  timeout 600 qemu-system-arm -M mps2-an386 -display none -monitor none -serial none \
	    -chardev stdio,id=out -semihosting-config enable=on,chardev=out -icount shift=7 \
	    -kernel $$image </dev/null || exit 1; \
	done

m4-library: $(M4_LIBRARY)

m4-tools:
	tools/need.sh gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-dev

$(M4_BUILD)/%.o: %.cpp mk/m4.mk | m4-tools
	@mkdir -p $(@D)
	@echo "Compiling $<"
	@arm-none-eabi-g++ $(M4_CXXFLAGS) -c $< -o $@

$(M4_LIBRARY): $(M4_SOURCES:%.cpp=$(M4_BUILD)/%.o)
	@rm -f $@
	@arm-none-eabi-ar rcs $@ $^

# An operation's flash is the size of an image that holds nothing else.
$(M4_BUILD)/%.flash: $(M4_MAIN) $(M4_LIBRARY)
	@$(M4_LINK) -e $(if $(filter product,$*),test,gf2ring_bike)_$* $^ -o $@.elf
	@arm-none-eabi-size $@.elf | awk 'NR == 2 { print "flash_$* = " $$1 ";" }' > $@

$(M4_BUILD)/test.elf: $(M4_BUILD)/$(M4_TESTS)/board.o $(M4_MAIN) $(M4_LIBRARY) \
    $(M4_OPERATIONS:%=$(M4_BUILD)/%.flash)
	@$(M4_LINK) $^ -o $@

# The manual's example, compiled as C.
$(M4_BUILD)/example.c: docs/firmware.md
	@mkdir -p $(@D)
	@sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< > $@

$(M4_BUILD)/example.elf: $(M4_BUILD)/example.c $(M4_BUILD)/$(M4_TESTS)/board.o \
    $(M4_BUILD)/$(M4_TESTS)/example.o $(M4_LIBRARY)
	@$(M4_LINK) -std=c99 -pedantic-errors -Wall -Werror -Icsrc/firmware $^ -o $@

-include $(shell find $(M4_BUILD) -name '*.d' 2>/dev/null)
