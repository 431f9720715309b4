# perl model.pl SEED ROUNDS
#
# Edits the folder `home` at random, takes snapshots, prunes and restores, and after each restore
# compares the result with what plain copies of the folder say that it should be.
use strict;
use warnings;
use Digest::MD5;
use File::Path qw(remove_tree);
use JSON::PP;

my ($seed, $rounds) = @ARGV;
my @NAMES = ('a', 'b', 'a.b', 'a b', 'c-wal', "caf\xe9");
my @SIZES = (0, 1, 30, 30, 4096, 70_000, 400_000);
my (@ids, %is_pinned, %done);
srand $seed;

sub pick { return $_[rand @_] }

sub run {
	system(@_) == 0 or die "failed: @_\n";
	return;
}

sub output {
	open my $pipe, '-|', @_ or die "cannot run $_[0]: $!\n";
	my $text = do { local $/; <$pipe> };
	close $pipe or die "failed: @_\n";
	return $text;
}

sub ark {
	print "ark @_\n";
	return map { decode_json $_ } split /\n/, output('ark', @_, '--json');
}

sub is_within {
	my ($path, $folder) = @_;
	return $folder eq '' || $path eq $folder || index($path, "$folder/") == 0;
}

# A tree maps each path to its facts. The top is ''.
sub read_tree {
	my ($top) = @_;
	my %tree;

	for (split /\0/, output('find', $top, '-printf', '%P\t%y\t%m\t%T@\t%i\t%l\0')) {
		my ($path, %facts);
		($path, @facts{qw(type mode time inode content)}) = split /\t/, $_, -1;
		if ($facts{type} eq 'f') {
			open my $file, '<:raw', "$top/$path" or die "$top/$path: $!\n";
			$facts{content} = Digest::MD5->new->addfile($file)->hexdigest;
		}
		$tree{$path} = \%facts;
	}
	return \%tree;
}

# Folders' times and which names are one file are shown only within $exact, if that is given.
sub describe {
	my ($tree, $exact) = @_;
	my (%first, %lines);

	for my $path (sort keys %$tree) {
		my $facts = $tree->{$path};
		my $is_exact = defined $exact && is_within($path, $exact);

		$lines{$path} = "@$facts{qw(type mode content)}";
		$lines{$path} .= " $facts->{time}" if $is_exact || $facts->{type} ne 'd';
		$lines{$path} .= ' = ' . ($first{$facts->{inode}} //= $path) if $is_exact;
	}
	return \%lines;
}

sub expect {
	my ($top, $tree, $exact) = @_;
	my ($want, $got) = map { describe($_, $exact) } $tree, read_tree($top);
	my %all = (%$want, %$got);
	my @wrong = grep { ($want->{$_} // '') ne ($got->{$_} // '') } sort keys %all;

	warn "$top/$_:\n  want ", $want->{$_} // 'nothing', "\n  got  ", $got->{$_} // 'nothing', "\n"
		for @wrong;
	die "seed $seed: $top is not as it should be\n" if @wrong;
	return;
}

# What restoring $path from $saved makes of $live. Nothing, if a file is in the way to it.
sub restored {
	my ($live, $saved, $path, $deletes) = @_;
	my %tree = %$live;

	for my $above (grep { $_ ne $path && is_within($path, $_) } keys %$saved) {
		return if ($tree{$above} //= $saved->{$above})->{type} ne 'd';
	}
	for my $there (grep { is_within($_, $path) } keys %$saved) {
		next if !$deletes && $saved->{$there}{type} eq 'd';
		delete @tree{ grep { is_within($_, $there) } keys %tree };
	}
	$tree{$_} = $saved->{$_} for grep { is_within($_, $path) } keys %$saved;

	# A single file whose time alone differs is left as it is.
	my ($old, $new) = ($live->{$path}, $saved->{$path});
	$tree{$path} = $old
		if $old && $old->{type} ne 'd' && !grep { $old->{$_} ne $new->{$_} } qw(type mode content);
	return \%tree;
}

sub write_at {
	my ($path, $mode, $offset, $size) = @_;
	my $bytes = rand() < 0.3 ? 'x' x $size : pack 'L*', map { rand 2**32 } 0 .. $size / 4;

	open my $file, $mode, $path or die "$path: $!\n";
	seek $file, $offset, 0;
	print $file substr $bytes, 0, $size;
	close $file or die "$path: $!\n";
	return;
}

sub edit {
	my $tree = read_tree('home');
	my %of = (f => [], d => [], l => []);

	push @{ $of{ $tree->{$_}{type} } }, "home/$_" for sort keys %$tree;

	my $folder = pick(@{ $of{d} });
	my $place = ($folder =~ s{/$}{}r) . '/' . pick(@NAMES);
	my $file = pick(grep { !is_within($_, $place) } @{ $of{f} });
	my $any = pick(grep { $_ ne 'home/' } map { @$_ } @of{qw(f d l)});
	my $create = sub { remove_tree($place); write_at($place, '>', 0, pick(@SIZES)) };

	pick(
		($create) x 4,
		(sub { mkdir $place }) x 3,
		sub { remove_tree($place); symlink pick(@NAMES, '..'), $place },
		$file ? (
			(sub { remove_tree($place); link $file, $place }) x 2,
			sub { write_at($file, '+<', int rand -s $file, pick(@SIZES)) },
			sub { write_at($file, '+<', 1_000_000, 1) },
			sub { truncate $file, int rand -s $file },
			sub { chmod pick(0600, 0644, 0755), $file },
			sub { utime 1e9, 1e9 + int rand 100, $file },
			sub { run('cp', '-p', $file, 'spare'); rename 'spare', $file },
			sub { chmod pick(0700, 0755), $folder },
			sub { rename $any, $place },
			sub { remove_tree($any) },
		) : (),
	)->();
	return;
}

sub snap {
	my $pins = rand() < 0.1;
	my $id = (ark('snap', 'home', $pins ? '--pin' : ()))[0]{id};

	# An alarm would keep a snapshot from the prune.
	ark('status', '--ack') if rand() < 0.5;
	$is_pinned{$id} ||= $pins;
	return if -d "copies/$id";
	run('cp', '-a', 'home', "copies/$id");
	push @ids, $id;
	return;
}

sub restore_elsewhere {
	my $id = shift // pick(@ids);

	remove_tree('out');
	ark('restore', '.', $id, '--to', 'out', '--yes');
	expect('out', read_tree("copies/$id"), '');
	return;
}

sub prune {
	ark('prune');

	my %is_listed = map { $_->{id} => 1 } ark('list');
	for my $id (grep { !$is_listed{$_} } @ids) {
		die "seed $seed: $id was pruned\n" if $is_pinned{$id} || $id eq $ids[-1];
		remove_tree("copies/$id");
		$done{drops}++;
	}
	@ids = grep { $is_listed{$_} } @ids;
	ark('verify');
	return;
}

sub restore {
	my $id = pick(@ids);
	my ($live, $saved) = (read_tree('home'), read_tree("copies/$id"));
	my $path = rand() < 0.4 ? '' : pick(sort keys %$saved);
	my $deletes = rand() < 0.5;
	my $want = restored($live, $saved, $path, $deletes);
	my @command = ('restore', "./$path", $id, '--yes', $deletes ? '--delete' : ());

	if (!$want) {
		system('ark', @command) >> 8 == 1 or die "seed $seed: not refused: @command\n";
		return expect('home', $live, '');
	}

	my ($undo) = grep { $_ } map { $_->{undo} } ark(@command);
	expect('home', $want, $deletes && $saved->{$path}{type} eq 'd' ? $path : undef);
	return if !$undo || rand() < 0.6;
	ark('restore', '.', $undo, '--delete', '--yes');
	expect('home', $live);
	$done{undos}++;
	return;
}

mkdir 'copies';
edit() for 1 .. 25;
snap();
for (1 .. $rounds) {
	edit() for 1 .. rand 7;
	pick((\&snap) x 4, (\&restore) x 5, \&restore_elsewhere, \&prune)->();
}
prune();
restore_elsewhere($_) for @ids;
$done{$_} or die "seed $seed: the run had no $_; give it more rounds\n" for qw(drops undos);
