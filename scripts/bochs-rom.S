/*
 * The emulated machine's whole firmware. Bochs has already put Linux and its
 * initial files in memory, so this only enters the kernel as the PVH boot
 * protocol asks: in flat 32-bit mode, with EBX at a description of the machine.
 * A BIOS, a boot loader and unpacking the kernel would take most of the boot.
 *
 * bochs.sh defines KERNEL, ENTRY, FILES, FILES_SIZE and MEGS. The ROM is 64 KiB, at 0xf0000.
 */
	.set ROM, 0xf0000
	.set RAM, 1			/* the type of a usable range */

	.code16
base:
	lgdtl %cs:gdt_pointer - base
	mov $1, %eax			/* protection on */
	mov %eax, %cr0
	ljmpl $0x08, $ROM + flat - base

	.code32
flat:
	mov $0x10, %eax
	mov %eax, %ds
	mov %eax, %es
	mov %eax, %ss

	/*
	 * Bochs 2.7 gives out its memory a block at a time, on first use, yet loads an
	 * image as if the blocks were in order. Using them in order makes that true.
	 */
	mov $KERNEL, %esi
1:	mov (%esi), %eax
	add $4096, %esi
	cmp $FILES + FILES_SIZE + 4096, %esi
	jb 1b

	mov $ROM + start_info - base, %ebx
	mov $ENTRY, %eax
	jmp *%eax

	.balign 8
gdt:
	.quad 0
	.quad 0x00cf9b000000ffff	/* code */
	.quad 0x00cf93000000ffff	/* data */
gdt_pointer:
	.word gdt_pointer - gdt - 1
	.long ROM + gdt - base

	.balign 8
start_info:				/* struct hvm_start_info */
	.long 0x336ec578, 1, 0, 1	/* magic, version, flags, modules */
	.quad ROM + module - base
	.quad ROM + command_line - base
	.quad 0				/* no ACPI tables */
	.quad ROM + memory_map - base
	.long 2, 0
module:
	.quad FILES, FILES_SIZE, 0, 0
memory_map:
	.quad 0, 0x9f000, RAM
	.quad 1 << 20, (MEGS - 1) << 20, RAM
command_line:
	.incbin "command_line"
	.byte 0

	.code16
	.org 0xfff0			/* where the CPU starts */
	ljmp $ROM >> 4, $0
	.org 0x10000
