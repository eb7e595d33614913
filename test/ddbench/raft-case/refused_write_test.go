package raft

import (
	"errors"
	"testing"
)

type fillingDisk struct {
	*InmemStore
	full  bool
	reads int
}

func (d *fillingDisk) StoreLogs(logs []*Log) error {
	if d.full {
		return errors.New("no space left")
	}
	return d.InmemStore.StoreLogs(logs)
}

func (d *fillingDisk) GetLog(index uint64, log *Log) error {
	d.reads++
	return d.InmemStore.GetLog(index, log)
}

func TestRefusedWriteIsNotServed(t *testing.T) {
	disk := &fillingDisk{InmemStore: NewInmemStore()}
	cache, _ := NewLogCache(8, disk)
	if err := cache.StoreLog(&Log{Index: 1, Term: 1}); err != nil {
		t.Fatalf("a write to a healthy store failed: %v", err)
	}

	disk.full = true
	if cache.StoreLogs([]*Log{{Index: 1, Term: 2}, {Index: 2, Term: 2}}) == nil {
		t.Fatal("a refused write was reported as stored")
	}
	var log Log
	if err := cache.GetLog(2, &log); err != ErrLogNotFound {
		t.Fatalf("reading the refused entry 2 gave %v", err)
	}
	if err := cache.GetLog(1, &log); err != nil || log.Term != 1 {
		t.Fatalf("entry 1 has term %d and error %v after a refused overwrite", log.Term, err)
	}

	disk.full, disk.reads = false, 0
	cache.StoreLog(&Log{Index: 2, Term: 3})
	if err := cache.GetLog(2, &log); err != nil || disk.reads != 0 {
		t.Fatalf("a fresh entry did not come from the cache: %v", err)
	}
}
