#!/usr/bin/env bash
# Runs a static amd64 Linux program on an emulated Tiger Lake, which has AVX-512.
#
#   GOEXPERIMENT=nogreenteagc CGO_ENABLED=0 go test -exec "$PWD/scripts/bochs.sh" -short -run Golden .
#
# Go's default collector, Green Tea, uses AVX-512 too, and under Bochs 2.7 it frees
# live objects. So a Go program must be built without it.
#
# The program gets its arguments, GODEBUG, the ALIAS_* variables, and a copy of
# this folder's Go, assembly and testdata files. Its output and exit status are
# the script's. It fails if the program has not ended after BOCHS_TIMEOUT
# seconds, 600 unless set. Bochs is several hundred times as slow as a CPU.
#
# Needs Debian's bochs, bochs-term, vgabios, binutils, cpio and lz4. The first
# run downloads Debian's kernel and busybox.
set -euo pipefail
if built=$(go version -m "$1" 2>/dev/null) && [[ $built = *go1.* && $built != *nogreenteagc* ]]; then
	echo "bochs.sh: build the program with GOEXPERIMENT=nogreenteagc, since Bochs breaks Go's default collector" >&2
	exit 125
fi
here=$(cd "$(dirname "$0")" && pwd)
guest=${XDG_CACHE_HOME:-$HOME/.cache}/alias-ci/guest-1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fetch_guest() (
	mkdir "$work/guest" && cd "$work"
	linux=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
	apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$linux" busybox-static
	dpkg-deb --fsys-tarfile linux-image*.deb | tar -xO --wildcards './boot/vmlinuz*' >vmlinuz
	dpkg-deb --fsys-tarfile busybox*.deb | tar -xO --wildcards '*/bin/busybox' >guest/busybox

	# The x86 boot header says where the compressed kernel is. Its last four bytes are a length.
	header() { od -An -tu"$2" -j"$1" -N"$2" vmlinuz; }
	dd if=vmlinuz bs=1M iflag=skip_bytes,count_bytes status=none \
		skip=$((($(header 497 1) + 1) * 512 + $(header 584 4))) count=$(($(header 588 4) - 4)) | lz4 -dc >vmlinux
	objcopy -O binary vmlinux guest/linux
	truncate -s %4096 guest/linux
	# Note 0x12 holds the PVH entry point.
	readelf -nW vmlinux | sed -En 's/.*0x00000012.*data: (..) (..) (..) (..).*/0x\4\3\2\1/p' >guest/entry
	mv guest "$guest"
)

# quote prints its argument as one word of a shell script.
quote() { printf "'%s' " "${1//\'/\'\\\'\'}"; }

# pack_files PROGRAM ARGUMENT... prints the guest's file system. The kernel writes
# to the first serial port, the program to the second, and its status goes to the third.
pack_files() {
	local root=$work/root name word
	mkdir -p "$root"/{dev,proc,tmp,package}
	install "$guest/busybox" "$root/busybox"
	install "$1" "$root/program"
	find . -maxdepth 1 \( -name '*.go' -o -name '*.[sh]' -o -name testdata \) -exec cp -RL -t "$root/package" {} +
	{
		cat <<-'SH'
			#!/busybox sh
			/busybox mount -t devtmpfs dev /dev
			/busybox mount -t proc proc /proc
			exec </dev/null >/dev/ttyS1 2>&1 3>/dev/ttyS2
			/busybox stty -F /dev/ttyS1 115200 raw
			cd /package
		SH
		printf '/busybox env '
		# With ADX, math/big multiplies wrongly under Bochs 2.7, and the tests' reference uses it.
		quote "GODEBUG=cpu.adx=off${GODEBUG:+,$GODEBUG}"
		for name in "${!ALIAS_@}"; do quote "$name=${!name}"; done
		for word in /program "${@:2}"; do quote "$word"; done
		cat <<-'SH'
			3>&-
			echo $? >&3
			# An input that the fuzzer found would be lost with the machine.
			/busybox find . -type f -path './testdata/fuzz/*' -newer /init -print -exec /busybox cat {} +
			# Setting a port's speed waits until its output has gone.
			/busybox stty -F /dev/ttyS1 115200
			/busybox stty -F /dev/ttyS2 9600
			/busybox reboot -f
		SH
	} >"$root/init"
	chmod +x "$root/init"
	(cd "$root" && find . -exec touch -d @0 {} + && find . | cpio -o -H newc --quiet)
}

mkdir -p "$(dirname "$guest")"
{
	flock 9
	[ -d "$guest" ] || fetch_guest
} 9>"$guest.lock"
pack_files "$@" >"$work/files"
cd "$work"

megs=1024 kernel=0x1000000 khz=200000
slow_starters=(
	btf_vmlinux_init kfunc_init bpf_{tcp_ca_kfunc,rstat_kfunc,key_sig_kfuncs,prog_test_run}_init cubictcp_register
	ftrace_check_for_weak_functions init_blk_tracer slab_sysfs_init intel_pstate_init inet6_init
)
options=(
	'console=ttyS0,115200' quiet 8250.nr_uarts=3 "tsc_early_khz=$khz"
	# Linux does not accept how Bochs reports these.
	noxsaves 'clearcpuid=xsaves,xsavec,pku,fsrm'
	# A reboot or a panic makes a triple fault, which ends Bochs.
	reboot=t panic=-1
	# The rest shorten the boot.
	acpi=off pci=off mitigations=off rodata=off init_on_alloc=0 cryptomgr.notests i8042.noaux i8042.nokbd
	"initcall_blacklist=$(IFS=, && echo "${slow_starters[*]}")"
)
printf '%s ' "${options[@]}" >command_line
as --32 -o rom.o "$here/bochs-rom.S" --defsym MEGS=$megs --defsym KERNEL=$kernel --defsym ENTRY="$(cat "$guest/entry")" \
	--defsym FILES=$((kernel + $(stat -c %s "$guest/linux"))) --defsym FILES_SIZE="$(stat -c %s files)"
objcopy -O binary -j .text rom.o rom
cat "$guest/linux" files >image
cat >bochsrc <<RC
megs: $megs
cpu: model=tigerlake, ips=${khz}000, ignore_bad_msrs=1, reset_on_triple_fault=0
romimage: file=rom
vgaromimage: file=/usr/share/vgabios/vgabios.bin
optramimage1: file=image, address=$kernel
com1: enabled=1, mode=file, dev=console
com2: enabled=1, mode=file, dev=output
com3: enabled=1, mode=file, dev=status
display_library: term
sound: driver=dummy
log: log
error: action=ignore
panic: action=fatal
RC
touch console output status log

# Debian's Bochs starts in its debugger, and wants a terminal. It ignores SIGTERM.
echo continue >debugger
TERM=vt100 script -qc "exec timeout --foreground -s KILL ${BOCHS_TIMEOUT:-600} setpriv --pdeathsig KILL bochs -f bochsrc -rc debugger" screen </dev/null >/dev/null &
emulator=$!
trap 'kill $emulator 2>/dev/null; rm -rf "$work"' EXIT
tail -n +1 -s 0.1 -f --pid=$emulator output
trap 'rm -rf "$work"' EXIT

status=$(tr -dc 0-9 <status)
if [ -z "$status" ]; then
	tail -n 15 console log screen >&2
	echo "bochs.sh: the machine hung or crashed, and gave no exit status in $SECONDS s" >&2
	exit 125
fi
exit "$status"
