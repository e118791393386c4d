! <breakeven/loop.h> for Fortran 2008. Compile this file with your program, and link libbreakeven.
!
!     type(be_loop), save :: site = be_loop("blur")
!     call be_loop_for(site, n, body)          ! subroutine body(first, last)
!     total = be_loop_sum(site, n, partial)    ! function partial(first, last)
!
! Items count from 1, and both ends belong to a range. Several threads call the body at once, so
! declare it recursive. `work` is the call's whole cost, for items that differ from call to call.
module breakeven_loop
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: be_loop, be_loop_for, be_loop_sum, be_loop_end, be_body, be_partial_sum

    type, bind(c) :: c_loop
        type(c_ptr) :: name = c_null_ptr, state = c_null_ptr
    end type

    type :: be_loop
        character(len=64) :: name = "a loop"
        character(kind=c_char, len=65), private :: c_name = ""
        type(c_loop), private :: site = c_loop()
    end type

    abstract interface
        subroutine be_body(first, last)
            integer, intent(in) :: first, last
        end subroutine

        function be_partial_sum(first, last) result(partial)
            import :: c_double
            integer, intent(in) :: first, last
            real(c_double) :: partial
        end function
    end interface

    type :: context
        procedure(be_body), pointer, nopass :: body => null()
        procedure(be_partial_sum), pointer, nopass :: partial => null()
    end type

    interface
        subroutine c_for(loop, count, work, fn, context) bind(c, name="be_loop_for_work")
            import :: c_ptr, c_funptr, c_int64_t
            type(c_ptr), value :: loop, context
            integer(c_int64_t), value :: count, work
            type(c_funptr), value :: fn
        end subroutine

        subroutine c_reduce(loop, count, work, fn, combine, context, total, bytes) bind(c, name="be_loop_reduce")
            import :: c_ptr, c_funptr, c_int64_t, c_double, c_size_t
            type(c_ptr), value :: loop, context
            integer(c_int64_t), value :: count, work
            type(c_funptr), value :: fn, combine
            real(c_double), intent(inout) :: total
            integer(c_size_t), value :: bytes
        end subroutine

        subroutine c_end(loop) bind(c, name="be_loop_end")
            import :: c_loop
            type(c_loop), intent(inout) :: loop
        end subroutine
    end interface

contains

    recursive subroutine be_loop_for(loop, count, body, work)
        type(be_loop), intent(inout), target :: loop
        integer, intent(in) :: count
        procedure(be_body) :: body
        integer(c_int64_t), intent(in), optional :: work
        type(context), target :: own
        own%body => body
        call c_for(site_of(loop), int(max(count, 0), c_int64_t), work_of(work), c_funloc(run_range), c_loc(own))
    end subroutine

    ! It has the same bits on every call, whatever threads run it.
    recursive function be_loop_sum(loop, count, partial, work) result(total)
        type(be_loop), intent(inout), target :: loop
        integer, intent(in) :: count
        procedure(be_partial_sum) :: partial
        integer(c_int64_t), intent(in), optional :: work
        real(c_double) :: total
        type(context), target :: own
        own%partial => partial
        total = 0
        call c_reduce(site_of(loop), int(max(count, 0), c_int64_t), work_of(work), c_funloc(sum_range), &
                      c_funloc(add), c_loc(own), total, c_sizeof(total))
    end function

    ! For a loop that is not saved.
    recursive subroutine be_loop_end(loop)
        type(be_loop), intent(inout) :: loop
        call c_end(loop%site)
    end subroutine

    recursive function site_of(loop) result(site)
        type(be_loop), intent(inout), target :: loop
        type(c_ptr) :: site
        if (.not. c_associated(loop%site%state)) then
            loop%c_name = trim(loop%name)//c_null_char
            loop%site%name = c_loc(loop%c_name)
        end if
        site = c_loc(loop%site)
    end function

    pure integer(c_int64_t) function work_of(work)
        integer(c_int64_t), intent(in), optional :: work
        work_of = 0
        if (present(work)) work_of = max(work, 0_c_int64_t)
    end function

    recursive subroutine run_range(data, first, last, worker) bind(c, name="")
        type(c_ptr), value :: data
        integer(c_int64_t), value :: first, last
        integer(c_int), value :: worker
        type(context), pointer :: own
        call c_f_pointer(data, own)
        associate (unused => worker); end associate
        call own%body(int(first) + 1, int(last))
    end subroutine

    recursive subroutine sum_range(data, first, last, partial) bind(c, name="")
        type(c_ptr), value :: data
        integer(c_int64_t), value :: first, last
        real(c_double), intent(out) :: partial
        type(context), pointer :: own
        call c_f_pointer(data, own)
        partial = own%partial(int(first) + 1, int(last))
    end subroutine

    recursive subroutine add(data, total, partial) bind(c, name="")
        type(c_ptr), value :: data
        real(c_double), intent(inout) :: total
        real(c_double), intent(in) :: partial
        associate (unused => data); end associate
        total = total + partial
    end subroutine
end module
